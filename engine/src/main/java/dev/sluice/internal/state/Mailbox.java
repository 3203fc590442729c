package dev.sluice.internal.state;

import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.HexFormat;

/** Where one flow's events of one type and key meet the waits for them. */
public record Mailbox(String flow, String digest) {
    /** Under it, the inboxes of all mailboxes. */
    public static final DocumentKey INBOXES = Shelf.INBOX.key("flow/");

    public static Mailbox of(String flow, String type, String key) {
        return new Mailbox(flow, Names.digest(flow, type, key));
    }

    /** The queue of its subscriptions. */
    public String queue() {
        return new QueueName(flow, QueueName.Taker.NOBODY, digest).text();
    }

    /** Under it, its kept events, oldest first. */
    public DocumentKey inbox() {
        return Names.within(INBOXES, digest + "/");
    }

    /** One of 65,536. Mailboxes that share a stripe only ever cost each other a second decision. */
    public int stripe() {
        return HexFormat.fromHexDigits(digest, 0, 4);
    }
}
