package dev.sluice.spring;

import dev.sluice.Sluice;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The indicator {@code sluice}, which is up while the store answers. Boot 4 has moved the types. */
final class Health {

    private static final String BEAN = "sluiceHealthIndicator";
    private static final String IS_ON =
            "${management.health.sluice.enabled:${management.health.defaults.enabled:true}}";

    private Health() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
    @ConditionalOnExpression(IS_ON)
    static final class OfBoot3 {

        @Bean(BEAN)
        @ConditionalOnMissingBean(name = BEAN)
        org.springframework.boot.actuate.health.HealthIndicator indicator(Sluice sluice) {
            return () -> org.springframework.boot.actuate.health.Health.status(sluice.isReady() ? "UP" : "DOWN")
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    @ConditionalOnExpression(IS_ON)
    static final class OfBoot4 {

        @Bean(BEAN)
        @ConditionalOnMissingBean(name = BEAN)
        org.springframework.boot.health.contributor.HealthIndicator indicator(Sluice sluice) {
            return () -> org.springframework.boot.health.contributor.Health.status(sluice.isReady() ? "UP" : "DOWN")
                    .build();
        }
    }
}
