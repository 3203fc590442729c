package dev.sluice.server.serve;

import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Source;
import dev.sluice.dapr.internal.ApiToken;
import dev.sluice.dapr.internal.AppChannel;
import dev.sluice.dapr.internal.TopicSource;
import dev.sluice.dapr.internal.WorkflowServer;
import dev.sluice.server.wire.Scalars;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ports for Dapr, each of which is open only if it is set. */
final class DaprSettings {

    private static final Logger LOG = LoggerFactory.getLogger(DaprSettings.class);

    private record Port(InetSocketAddress address, ApiToken token) {}

    private final Optional<Port> workflows;
    private final Optional<Port> app;
    private final boolean hostsActor;
    private final Map<String, TopicSource> topics = new TreeMap<>();

    DaprSettings(Settings settings, Map<String, Source> sources) {
        InetAddress host = settings.get(Setting.DAPR_HOST, Server::resolve).orElse(InetAddress.getLoopbackAddress());
        workflows = port(settings, host, Setting.DAPR_WORKFLOW_PORT, Setting.DAPR_API_TOKEN);
        app = port(settings, host, Setting.DAPR_APP_PORT, Setting.DAPR_APP_TOKEN);
        hostsActor = settings.get(Setting.DAPR_ACTOR, Scalars::truth).orElse(false);
        sources.forEach((name, source) -> {
            if (source instanceof TopicSource topic) {
                topics.put(name, topic);
            }
        });
        if (app.isEmpty() && (hostsActor || !topics.isEmpty())) {
            throw settings.refusal(
                    hostsActor
                            ? Setting.DAPR_ACTOR
                            : Section.SOURCES.setting(topics.keySet().iterator().next(), "pubsub"),
                    "this also needs dapr.appPort, which the sidecar calls");
        }
    }

    /** Gives what closes them. */
    Runnable open(Sluice sluice, Optional<Tls> tls) {
        List<Runnable> closers = new ArrayList<>();
        try {
            if (workflows.isPresent()) {
                WorkflowServer server = new WorkflowServer(
                        sluice,
                        workflows.get().address(),
                        workflows.get().token(),
                        tls.map(files -> new WorkflowServer.Tls(files.certificate(), files.key()))
                                .orElse(null));
                closers.add(server::close);
                LOG.info("Dapr's workflow client is answered on port {}", server.port());
            }
            if (app.isPresent()) {
                AppChannel channel =
                        new AppChannel(sluice, app.get().address(), app.get().token(), topics, hostsActor);
                closers.add(channel::close);
                LOG.info("Dapr's sidecar is answered on port {}", channel.port());
            }
        } catch (IOException e) {
            closers.forEach(Runnable::run);
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "Cannot listen on dapr.workflowPort or dapr.appPort: " + e.getMessage(),
                    e);
        }
        return () -> closers.forEach(Runnable::run);
    }

    private static Optional<Port> port(Settings settings, InetAddress host, Setting port, Setting token) {
        return settings.get(port, text -> new InetSocketAddress(host, Scalars.integer(text)))
                .map(address -> new Port(
                        address,
                        settings.get(token, ApiToken::new)
                                .orElseThrow(() -> settings.refusal(port, "this also needs " + token.name()))));
    }
}
