import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isArrangement, isRemoval, type Change } from "../model/changes";
import { shownIn } from "../model/differences";
import { at } from "../model/json";
import { insist, merge } from "../model/merge";
import { flowOf, idOf, isInFlow, partOf, pathTo, type Parts } from "../model/parts";
import { Place, Value } from "../publish/Changes";
import { placeOf } from "../publish/places";
import { download } from "./files";
import type { News, SetAside, UnreadText } from "./session/state";
import type { Editor } from "./useEditor";

/** What is not saved, and what has happened to this author's work. Each stays here until its author has answered. */
export function Cards({ editor }: { editor: Editor }) {
  const { parts, setAside, unread, news, isGone } = editor.state;
  const isCurrent = ({ remedy }: News) => {
    const merged = remedy && merge(parts, remedy);
    return !merged || merged.made.length + merged.clashing.length > 0;
  };
  return (
    <div className="set-aside">
      {isGone && <GoneCard editor={editor} />}
      {setAside.map((item) => (
        <ClashCard key={keyOf(item)} editor={editor} item={item} />
      ))}
      {unread.map((item) => (
        <TextCard key={idOf(item)} editor={editor} item={item} />
      ))}
      {news.filter(isCurrent).map((item) => (
        <NewsCard key={keyOf(item)} editor={editor} item={item} />
      ))}
    </div>
  );
}

const keys = new WeakMap<object, number>();
let lastKey = 0;

/** So that a card's buttons never come to stand for another. */
function keyOf(item: object): number {
  if (!keys.has(item)) keys.set(item, ++lastKey);
  return keys.get(item) ?? 0;
}

interface CardProps {
  label: string;
  title: string;
  className?: string;
  actions: Record<string, (() => void) | undefined>;
  children?: ReactNode;
}

function Card({ label, title, className, actions, children }: CardProps) {
  return (
    <section role="alert" aria-label={label} className={className}>
      <h2>{title}</h2>
      {children}
      <div className="actions">
        {Object.entries(actions).map(
          ([text, act]) =>
            act && (
              // The second click of a double click would meet the card that has moved up.
              <button key={text} onClick={({ detail }) => detail < 2 && act()}>
                {text}
              </button>
            ),
        )}
      </div>
    </section>
  );
}

/** Against the draft as it is now, since the other author may still be typing. */
function ClashCard({ editor: { session, state }, item }: { editor: Editor; item: SetAside }) {
  const { parts } = state;
  const { changes, refusal } = item;
  const yours = insist(parts, changes);
  const removed = changes.filter(isRemoval);
  const shown = !refusal && removed.length > 0 ? removed : changes.filter((change) => !isArrangement(change));
  const isGone = shown.some(({ key, about }) => about !== "life" && !isInFlow(parts, key));
  return (
    <Card
      label={refusal ? "Refused edit" : "Clash"}
      title={
        refusal ? "This edit was refused" : isGone ? "Someone else has removed this" : "Someone else changed this first"
      }
      actions={{
        [refusal ? "Drop it" : "Keep theirs"]: () => session.settle(item, "theirs"),
        [refusal ? "Try again" : "Use mine"]: () => session.settle(item, "yours"),
      }}
    >
      {refusal && <p className="problem">{refusal}</p>}
      {shown.map((change) => (
        <div key={change.about + idOf(change)}>
          <Place path={pathTo(isInFlow(parts, change.key) ? parts : yours, change.key, change.field)} />
          <dl>
            <dt>Yours</dt>
            <dd>
              <Value value={shownIn(yours, change)} />
            </dd>
            <dt>{refusal ? "Saved" : "Theirs"}</dt>
            <dd>
              <Value value={theirs(parts, change)} />
            </dd>
          </dl>
        </div>
      ))}
    </Card>
  );
}

/** A variable or a header that cannot be added has met another of its name. */
function theirs(parts: Parts, change: Change) {
  const isEntry = partOf(parts, change.key).kind === "entry" && change.about === "life";
  return isEntry ? at(flowOf(parts), ...pathTo(parts, change.key)) : shownIn(parts, change);
}

function TextCard({ editor, item }: { editor: Editor; item: UnreadText }) {
  const { parts } = editor.state;
  const path = pathTo(parts, item.key, item.field);
  const isThere = isInFlow(parts, item.key);
  return (
    <Card
      label="Unsaved text"
      title={`The text in ${placeOf(path)} is not saved.`}
      className="unread"
      actions={{
        "Discard it": () => editor.session.keepUnread(item),
        "Show it": isThere ? () => editor.show(path) : undefined,
      }}
    >
      {!isThere && (
        <p>
          That has been removed. The text was <Value value={item.text} />
        </p>
      )}
    </Card>
  );
}

function NewsCard({ editor: { session }, item }: { editor: Editor; item: News }) {
  return (
    <Card
      label="News"
      title={item.text}
      actions={{
        OK: () => session.answer(item, false),
        "Put it back": item.remedy && (() => session.answer(item, true)),
      }}
    />
  );
}

function GoneCard({ editor: { session, flow } }: { editor: Editor }) {
  const restoring = useMutation({ mutationFn: () => session.restore() });
  return (
    <Card
      label="Discarded"
      title="Someone has discarded this flow"
      actions={{ Export: () => download(flow), "Put it back": () => restoring.isPending || restoring.mutate() }}
    >
      <p>It had never been published, so it is now only in this tab, and nothing that you change is saved.</p>
    </Card>
  );
}
