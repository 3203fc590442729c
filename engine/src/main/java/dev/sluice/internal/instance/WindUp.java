package dev.sluice.internal.instance;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.EndedChild;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the commit that ends an instance does besides. */
final class WindUp {
    private WindUp() {}

    /** Lets go of what a live instance holds, tells its parent, and gives the row that is kept. */
    static InstanceRow of(InstanceEdit edit, InstanceRow row, @Nullable String error) {
        InstanceBody body = InstanceBody.of(row);
        if (body.holdsBusinessKey() && !edit.isNew()) {
            edit.unit().delete(Names.businessKey(row.flow(), Objects.requireNonNull(row.businessKey())));
        }
        if (row.head().keptEvents() > 0) {
            edit.unit().deleteAll(Names.instanceInbox(row.id()));
        }
        if (edit.flow().canUndo()) {
            edit.documents().deleteAll(Deed.all(row.id()), !edit.isNew());
        }
        if (body.parent() != null) {
            tell(edit, body.parent(), edit.status() == InstanceStatus.CANCELLED ? EndedChild.CANCELLED : error);
        }
        String finalBody = error == null ? row.body() : Json.write(body.failedWith(error));
        return new InstanceRow(
                row.id(),
                row.flow(),
                row.businessKey(),
                row.startedAt(),
                edit.now(),
                row.head(),
                finalBody,
                row.variables());
    }

    private static void tell(InstanceEdit edit, InstanceBody.Parent parent, @Nullable String code) {
        DocumentKey news = Names.within(Names.endedChildren(parent.callId()), Names.ordered(parent.index()));
        edit.unit().put(new Document(news, 1, null, Json.write(new EndedChild(edit.id(), parent.index(), code))));
        edit.addChore(parent.flow(), new Chore.AdvanceCall(parent.instanceId(), parent.callId(), news.id()));
    }
}
