import { useEffect, useRef } from "preact/hooks";
import { retry } from "../state/request";
import { token } from "../state/server";

function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
  event.preventDefault();
  token.value = event.currentTarget.querySelector("input")?.value.trim() ?? "";
  event.currentTarget.reset();
  retry();
}

export function TokenForm({ wasRefused }: { wasRefused: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (wasRefused) input.current?.focus();
  }, [wasRefused]);
  return (
    <form class="token" onSubmit={submit}>
      <label for="token">Bearer token</label>
      {/* It has no name, so no form submission can put it in a URL. The pattern is what a header can carry. */}
      <input
        ref={input}
        id="token"
        type="password"
        autocomplete="off"
        required
        pattern="[ -~]+"
        title="ASCII characters only"
      />
      <button type="submit" class="primary">
        Use token
      </button>
    </form>
  );
}
