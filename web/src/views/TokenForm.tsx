import { retry } from "../state/answer";
import { token } from "../state/server";

function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
  event.preventDefault();
  token.value = event.currentTarget.querySelector("input")?.value.trim() ?? "";
  event.currentTarget.reset();
  retry();
}

export function TokenForm() {
  return (
    <form class="token" onSubmit={submit}>
      <label for="token">Bearer token</label>
      {/* It has no name, so no form submission can put it in a URL. The pattern is what a header can carry. */}
      <input id="token" type="password" autocomplete="off" required pattern="[ -~]+" title="ASCII characters only" />
      <button type="submit" class="primary">
        Use token
      </button>
    </form>
  );
}
