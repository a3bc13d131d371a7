interface Props<T> {
  name: string;
  label: string;
  all: readonly T[];
  value: T;
  disabled?: readonly T[];
  onChange(value: T): void;
}

/** A choice of one among a few words. */
export function Segments<T extends string>({ name, label, all, value, disabled = [], onChange }: Props<T>) {
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {all.map((word) => (
        <label key={word}>
          <input
            type="radio"
            name={name}
            value={word}
            checked={word === value}
            disabled={disabled.includes(word)}
            onChange={() => onChange(word)}
          />
          {word}
        </label>
      ))}
    </div>
  );
}
