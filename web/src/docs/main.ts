import "../styles/docs.css";
import { followTheme } from "../browser/theme";
import { filePickers, thisServer } from "./plugins";

declare function SwaggerUIBundle(options: Record<string, unknown>): void;

followTheme();
SwaggerUIBundle({
  dom_id: "#reference",
  url: new URL("openapi.yaml", document.baseURI).href,
  plugins: [thisServer, filePickers],
  deepLinking: true,
  tryItOutEnabled: true,
  // The default sends the contract's address to another host.
  validatorUrl: null,
});
