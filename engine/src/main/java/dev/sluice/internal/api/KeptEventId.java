package dev.sluice.internal.api;

import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.DocumentKey;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The id that a kept event has in the API: its instance, if it has one, and its place in that inbox or the flows'. */
record KeptEventId(@Nullable String instanceId, String place) {

    static DocumentKey inboxOf(@Nullable String instanceId) {
        return instanceId == null ? Mailbox.INBOXES : Names.instanceInbox(instanceId);
    }

    static KeptEventId parse(String id) {
        try {
            String text = new String(Base64.getUrlDecoder().decode(id), StandardCharsets.UTF_8);
            String[] parts = Caller.existing(text, unknown -> notFound()).split(" ", 2);
            return new KeptEventId(parts.length == 1 ? null : parts[1], parts[0]);
        } catch (IllegalArgumentException e) {
            throw notFound();
        }
    }

    static SluiceException notFound() {
        return Rejections.notFound("The event is not kept; a wait may have taken it, or its time has run out");
    }

    DocumentKey document() {
        return Names.within(inboxOf(instanceId), place);
    }

    String text() {
        String text = instanceId == null ? place : place + " " + instanceId;
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
