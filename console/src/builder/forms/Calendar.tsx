import { Trash2 } from "lucide-react";
import { isObject, itemsOf, pointerOf, show } from "../../model/json";
import { DEFINITIONS } from "../../steps/schema";
import { AddButton } from "./collections";
import { Field, Problems } from "./Field";
import { Scope, useField } from "./scope";
import { useTyping } from "./useTyping";
import { ValueField } from "./ValueField";

const { days, hours } = DEFINITIONS.calendar.properties;

export function Calendar() {
  const { value, set, ownProblems } = useField("calendar");
  return (
    <fieldset>
      <legend>Working time</legend>
      <Problems messages={ownProblems} />
      {value === undefined ? (
        <p className="hint">With a calendar, a wait can be given in working hours or working days.</p>
      ) : (
        <Scope path={["calendar"]}>
          <Days />
          <ValueField
            name="hours"
            label="Hours"
            modes={["text", "data"]}
            placeholder={hours.default}
            hint="Such as 09:00-12:00, 13:00-17:00. As data, they can differ by day."
          />
          <Holidays />
        </Scope>
      )}
      <div className="actions">
        {value === undefined ? (
          <AddButton onClick={() => set({ days: days.default, hours: "09:00-17:00" })}>Add a calendar</AddButton>
        ) : (
          <button className="small" onClick={() => set(undefined)}>
            <Trash2 /> Remove the calendar
          </button>
        )}
      </div>
    </fieldset>
  );
}

function Days() {
  const { path, value, set, problems } = useField("days");
  const open = value === undefined ? days.default : itemsOf(value);
  if (isObject(useField("hours").value)) {
    return (
      value !== undefined && (
        <p className="problem">
          Hours by day name the open days themselves.{" "}
          <button className="link" onClick={() => set(undefined)}>
            Remove the list of days
          </button>
        </p>
      )
    );
  }
  return (
    <div className="field" data-path={pointerOf(path)}>
      <div className="days" role="group" aria-label="Open days">
        {days.items.enum.map((day) => (
          <label key={day}>
            <input
              type="checkbox"
              checked={open.includes(day)}
              onChange={({ target }) =>
                set(days.items.enum.filter((each) => (each === day ? target.checked : open.includes(each))))
              }
            />
            {day}
          </label>
        ))}
      </div>
      <Problems messages={problems} />
    </div>
  );
}

function Holidays() {
  const { entry, enter, frame } = useTyping("holidays", "Holidays", {
    entryOf: (dates) => ({ text: itemsOf(dates).map(show).join("\n") }),
    read: ({ text }) => ({ value: text.match(/[^\s,;]+/g)?.slice() }),
  });
  return (
    <Field {...frame} hint="A date on each line, such as 2030-01-01.">
      {(control) => (
        <textarea {...control} rows={3} value={entry.text} onChange={({ target }) => enter({ text: target.value })} />
      )}
    </Field>
  );
}
