import "./styles/page.css";
import { render } from "preact";
import { followTheme } from "./browser/theme";
import { acceptDrops } from "./browser/upload";
import { keepUnderlining } from "./editor/underline";
import { App } from "./shell/App";
import { keepAnswering } from "./state/answer";
import { examples, loadExample } from "./state/examples";

followTheme();
loadExample(examples[0]);
render(<App />, document.body);
acceptDrops();
keepAnswering();
keepUnderlining();
