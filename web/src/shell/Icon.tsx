const ring = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";

const shapes = {
  ok: `${ring}M5.3 8.2l1.9 1.9 3.6-3.9`,
  error: `${ring}M5.8 5.8l4.4 4.4m0-4.4-4.4 4.4`,
  warning: "M8 2 1.5 13.5h13zM8 6.5v3m0 2v.1",
  info: `${ring}M8 7.5V11M8 5v.1`,
  neutral: `${ring}M5.5 8h5`,
  close: "m4.5 4.5 7 7m0-7-7 7",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  download: "M8 2v8M4.5 7 8 10.3 11.5 7M2.5 13.5h11",
  file: "M3.75 1.75h5.5l3 3v9.5h-8.5zM9 2v3h3",
  undo: "M5.5 3 2.5 6l3 3M3 6h6.75a3.5 3.5 0 0 1 0 7H6",
  redo: "m10.5 3 3 3-3 3M13 6H6.25a3.5 3.5 0 0 0 0 7H10",
  folder: "M1.75 3.25h4.5l1.5 1.75h6.5v7.75H1.75z",
  fix: "m3 8.5 3.2 3.2L13 4.5",
  terminal: "m2.5 4 4 4-4 4M8.5 12.5h5",
  theme: `${ring}M8 2v12M8 5h5M8 8h6M8 11h5`,
};

export type IconName = keyof typeof shapes;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={shapes[name]} />
    </svg>
  );
}
