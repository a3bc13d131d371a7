import "../styles/docs.css";
import { followTheme } from "../browser/theme";

declare function SwaggerUIBundle(options: Record<string, unknown>): void;

// The contract names the default address. "Try it out" must call the server that served it, prefix included.
const servers = [{ url: new URL(".", document.baseURI).href.replace(/\/$/, "") }];
const thisServer = () => ({
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (update: (spec: object) => unknown) => (spec: object) => update({ ...spec, servers }),
      },
    },
  },
});

followTheme();
SwaggerUIBundle({
  dom_id: "#reference",
  url: new URL("openapi.yaml", document.baseURI).href,
  plugins: [thisServer],
  deepLinking: true,
  tryItOutEnabled: true,
  // The default sends the contract's address to another host.
  validatorUrl: null,
});
