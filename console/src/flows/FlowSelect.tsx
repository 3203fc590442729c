import { useQuery } from "@tanstack/react-query";
import { flowsQuery } from "../api/queries";

export function FlowSelect({ value = "", onChange }: { value: string | undefined; onChange: (key: string) => void }) {
  const names = new Map(value === "" ? [] : [[value, value]]);
  for (const { key, name } of useQuery(flowsQuery).data ?? []) names.set(key, name ?? key);
  return (
    <select aria-label="Flow" value={value} onChange={({ target }) => onChange(target.value)}>
      <option value="">All flows</option>
      {[...names].map(([key, name]) => (
        <option key={key} value={key}>
          {name}
        </option>
      ))}
    </select>
  );
}
