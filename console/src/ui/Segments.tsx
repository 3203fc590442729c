interface Props<T extends string> {
  label: string;
  options: readonly (readonly [T, string])[];
  value: T;
  onChange: (value: T) => void;
  small?: boolean;
}

/** A choice of a few, side by side. */
export function Segments<T extends string>({ label, options, value, onChange, small = false }: Props<T>) {
  return (
    <div className={small ? "segments small" : "segments"} role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}
