import { asOnDisk, curlCommand } from "../api/curl";
import { copy } from "../browser/clipboard";
import { answer, pending, verdict } from "../state/answer";
import { call } from "../state/request";
import { token } from "../state/server";
import { view } from "../state/settings";
import { Options } from "../views/Options";
import { QoSView } from "../views/QoSView";
import { SanitizeView } from "../views/SanitizeView";
import { TokenForm } from "../views/TokenForm";
import { ValidateView } from "../views/ValidateView";
import { Verdict } from "../views/Verdict";
import { VPAView } from "../views/VPAView";
import { Icon } from "./Icon";
import { tabID, ViewTabs } from "./ViewTabs";

function copyCurl() {
  const withToken = token.value !== "" || answer.value?.outcome.kind === "unauthorized";
  const disk = asOnDisk(call.value);
  const words = ["the command", disk && `Run it beside ${disk.names[0]}`, withToken && "It reads $KUBEVET_TOKEN"];
  void copy(curlCommand(call.value, withToken), words.filter(Boolean).join(". "));
}

// A component of its own, so that it is drawn again for each answer and not for each key.
function Details() {
  if (!answer.value) return null;
  const { call, outcome } = answer.value;
  if (outcome.kind === "unauthorized") return <TokenForm wasRefused={outcome.hadToken} />;
  if (outcome.kind === "sanitized") {
    return <SanitizeView source={call.current.files[0]?.name ?? ""} result={outcome.sanitized} />;
  }
  if (outcome.kind !== "report") return null;
  const View = call.path === "/qos" ? QoSView : call.path === "/validate/vpa" ? VPAView : ValidateView;
  return <View report={outcome.report} />;
}

export function ResultPane() {
  return (
    <section class="pane results" aria-label="Results" data-pending={pending} data-stale={!verdict.value}>
      <div class="bar">
        <ViewTabs />
        <button type="button" id="copy-curl" aria-label="Copy as curl" onClick={copyCurl}>
          <Icon name="terminal" />
          <span>
            <span class="wide">Copy as </span>curl
          </span>
        </button>
      </div>
      <div id="view" role="tabpanel" aria-labelledby={tabID(view.value)} data-focus-falls-to=".verdict">
        <Options />
        <Verdict />
        <Details />
      </div>
    </section>
  );
}
