import { ArrowUp, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { freeName } from "../../model/flow";
import { itemsOf, namesOf, withValue, type Json } from "../../model/json";
import { addressOf, idOf } from "../../model/parts";
import { IconButton } from "../../ui/IconButton";
import { Problems } from "./Field";
import { NameField } from "./NameField";
import { Scope, useField } from "./scope";

/** An entry keeps its elements when it is moved or renamed, and so its cursor and what is typed in it. */
function useMembers(name: string) {
  const field = useField(name);
  return { ...field, keyOf: (place: string) => idOf(addressOf(field.form.parts, [...field.path, place])) };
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
  const { form, path, value, ownProblems, keyOf } = useMembers(name);
  const items = itemsOf(value);
  const replace = (list: Json[]) =>
    form.session.change((flow) => withValue(flow, path, list.length > 0 ? list : undefined));
  return (
    <fieldset>
      <legend>{title}</legend>
      <Problems messages={ownProblems} />
      <Scope path={[name]}>
        {items.map((entry, i) => (
          <div key={keyOf(String(i))} className="entry" role="group" aria-label={`${item} ${i + 1}`}>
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
  /** Buttons that add an entry. */
  adders: ReactNode;
  children: (name: string) => ReactNode;
}

export function MapField({ name, title, item, ids = false, adders, children }: MapProps) {
  const { form, path, value, ownProblems, keyOf } = useMembers(name);
  return (
    <fieldset>
      <legend>{title}</legend>
      <Problems messages={ownProblems} />
      <Scope path={[name]}>
        {namesOf(value).map((entry) => (
          <div key={keyOf(entry)} className="entry" role="group" aria-label={`${item(entry)}: ${entry}`}>
            <div className="entry-head">
              <span>{item(entry)}</span>
              <IconButton
                icon={Trash2}
                label="Remove"
                onClick={() => form.session.change((flow) => withValue(flow, [...path, entry], undefined))}
              />
            </div>
            <div className="fields">
              <Scope path={[entry]}>
                <NameField label={ids ? "Id" : "Name"} isId={ids} />
              </Scope>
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
  const add = () => form.session.change((flow) => withValue(flow, [...path, freeName(stem, namesOf(value))], ""));
  return <AddButton onClick={add}>{children}</AddButton>;
}
