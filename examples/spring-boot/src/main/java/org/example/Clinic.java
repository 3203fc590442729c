package org.example;

import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Clinic {

    private final Sluice sluice;

    Clinic(Sluice sluice) {
        this.sluice = sluice;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Clinic.class, arguments);
    }

    @PostMapping("/conversations/{key}")
    Instance open(@PathVariable String key) {
        return sluice.instances()
                .start(NewInstance.of("conversation").businessKey(key))
                .instance();
    }
}
