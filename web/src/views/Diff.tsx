import { Paged } from "./Paged";

function Line({ text }: { text: string }) {
  if (text.startsWith("-")) return <del>{text}</del>;
  if (text.startsWith("+")) return <ins>{text}</ins>;
  return <span class={text.startsWith(" ") ? "" : "hunk"}>{text}</span>;
}

export function Diff({ text }: { text: string }) {
  // The first two lines only name the file.
  const lines = text.replace(/\n$/, "").split("\n").slice(2);
  return (
    <section class="card">
      <h3>
        Diff <span class="position">Secret values are masked in the diff alone</span>
      </h3>
      <Paged items={lines} size={200}>
        {(shown) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, so the keyboard must reach it
          <pre class="diff" tabIndex={0}>
            {shown.map((line) => (
              <Line text={line} />
            ))}
          </pre>
        )}
      </Paged>
    </section>
  );
}
