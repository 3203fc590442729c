package dev.sluice.internal.draft;

import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;

/** The ids of the documents on the shelf of drafts. */
public final class DraftNames {
    public static final DocumentKey DRAFTS = Shelf.DRAFTS.key("drafts/");

    private DraftNames() {}

    static DocumentKey draft(String flow) {
        return Names.within(DRAFTS, flow);
    }

    public static DocumentKey edits(String flow) {
        return Shelf.DRAFTS.key("edits/" + flow + "/");
    }

    public static DocumentKey edit(String flow, long revision) {
        return Names.within(edits(flow), Names.ordered(revision));
    }

    public static DocumentKey editors(String flow) {
        return Shelf.DRAFTS.key("editors/" + flow + "/");
    }

    static DocumentKey editor(String flow, String author) {
        return Names.within(editors(flow), Names.digest(author));
    }
}
