import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { renameField } from "../../model/commands";
import { freeId, isValidId } from "../../model/flow";
import { itemsOf, namesOf, withValue, type Json } from "../../model/json";
import { IconButton } from "../../ui/IconButton";
import { Problems } from "./Field";
import { NameField } from "./plainFields";
import { Scope, useField } from "./scope";

export function checkId(id: string, taken: string[]): string | undefined {
  if (!isValidId(id)) return "An id has letters, digits, - and _";
  return taken.includes(id) ? "This id is in use" : undefined;
}

export function AddButton({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="small" onClick={onClick}>
      <Plus /> {children}
    </button>
  );
}

interface ListProps {
  name: string;
  title: string;
  /** What one item is called. */
  item: string;
  blank: Json;
  ordered?: boolean;
  children: (index: string) => ReactNode;
}

export function ListField({ name, title, item, blank, ordered = false, children }: ListProps) {
  const { form, path, value, ownProblems } = useField(name);
  const items = itemsOf(value);
  const replace = (list: Json[]) => form.change((flow) => withValue(flow, path, list.length > 0 ? list : undefined));
  return (
    <fieldset>
      <legend>{title}</legend>
      <Problems messages={ownProblems} />
      <Scope path={[name]}>
        {items.map((entry, i) => (
          <div key={i} className="entry" role="group" aria-label={`${item} ${i + 1}`}>
            <div className="entry-head">
              <span>{`${item} ${i + 1}`}</span>
              {ordered && i > 0 && (
                <IconButton
                  icon={ArrowUp}
                  label="Move up"
                  onClick={() => replace(items.toSpliced(i, 1).toSpliced(i - 1, 0, entry))}
                />
              )}
              <IconButton icon={Trash2} label="Remove" onClick={() => replace(items.toSpliced(i, 1))} />
            </div>
            <div className="fields">{children(String(i))}</div>
          </div>
        ))}
      </Scope>
      <div className="actions">
        <AddButton onClick={() => replace([...items, blank])}>Add {item.toLowerCase()}</AddButton>
      </div>
    </fieldset>
  );
}

interface MapProps {
  name: string;
  title: string;
  /** What an entry is called. */
  item: (name: string) => string;
  /** Names are ids, and not any text. */
  ids?: boolean;
  idHint?: string;
  /** Buttons that add an entry. */
  adders: ReactNode;
  children: (name: string) => ReactNode;
}

export function MapField({ name, title, item, ids = false, idHint, adders, children }: MapProps) {
  const { form, path, value, ownProblems } = useField(name);
  const names = namesOf(value);
  // A renamed entry keeps its elements, and so the focus that has just moved on within it.
  const [firstNames, setFirstNames] = useState(new Map<string, string>());
  const keyOf = (entry: string) => firstNames.get(entry) ?? entry;
  const keys = names.map(keyOf).map((key, i, all) => (all.indexOf(key) === i ? key : `${key} ${i}`));
  const check = (wanted: string) =>
    ids
      ? checkId(wanted, names)
      : wanted === ""
        ? "It needs a name"
        : names.includes(wanted)
          ? "This name is in use"
          : undefined;
  const rename = (from: string, to: string) => {
    setFirstNames(new Map([...firstNames, [to, keyOf(from)]]));
    form.change((flow) => renameField(flow, path, from, to));
  };
  return (
    <fieldset>
      <legend>{title}</legend>
      <Problems messages={ownProblems} />
      <Scope path={[name]}>
        {names.map((entry, i) => (
          <div key={keys[i]} className="entry" role="group" aria-label={`${item(entry)}: ${entry}`}>
            <div className="entry-head">
              <span>{item(entry)}</span>
              <IconButton
                icon={Trash2}
                label="Remove"
                onClick={() => form.change((flow) => withValue(flow, [...path, entry], undefined))}
              />
            </div>
            <div className="fields">
              <NameField
                label={ids ? "Id" : "Name"}
                hint={idHint}
                current={entry}
                check={check}
                onRename={(to) => rename(entry, to)}
              />
              {children(entry)}
            </div>
          </div>
        ))}
      </Scope>
      <div className="actions">{adders}</div>
    </fieldset>
  );
}

/** Adds an entry with an empty value to the map `name`. */
export function AddEntry({ name, stem, children }: { name: string; stem: string; children: ReactNode }) {
  const { form, path, value } = useField(name);
  const fresh = freeId(stem, namesOf(value)).replace("-", "");
  return (
    <AddButton onClick={() => form.change((flow) => withValue(flow, [...path, freeId(fresh, namesOf(value))], ""))}>
      {children}
    </AddButton>
  );
}
