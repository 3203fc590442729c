import { useQuery } from "@tanstack/react-query";
import { throttlesQuery } from "../../throttles/queries";
import { TextField } from "./plainFields";

export function ThrottleField() {
  const names = useQuery({ ...throttlesQuery, staleTime: 60_000 }).data?.map(({ name }) => name);
  return (
    <TextField
      name="throttle"
      label="Throttle"
      suggestions={names}
      hint="A limit that all flows share. Operators set it under Throttles."
    />
  );
}
