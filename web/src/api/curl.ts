import { type Call, encode } from "./call";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

// A terminal acts on control characters even inside quotes, so they travel as printf's escapes.
function escapeForPrintf(text: string): string {
  return text.replace(/\\|(?!\n)\p{Cc}/gu, (character) => {
    if (character === "\r") return "\\r";
    return Array.from(new TextEncoder().encode(character), (byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join(
      "",
    );
  });
}

/** A POSIX shell command that sends the same bytes as the page. It names a variable, never the token. */
export function curlCommand(call: Call, withToken: boolean): string {
  const { url, contentType, body } = encode(call);
  const words = [
    "curl -sS --fail-with-body --data-binary @-",
    `-H ${quote(`Content-Type: ${contentType}`)}`,
    ...(withToken ? ['-H "Authorization: Bearer $KUBEVET_TOKEN"'] : []),
    quote(url),
  ];
  return `printf %b ${quote(escapeForPrintf(body))} | ${words.join(" \\\n  ")}`;
}
