/** The contract names the default address. "Execute" must call the server that served it, prefix included. */
export function thisServer() {
  const servers = [{ url: new URL(".", document.baseURI).href.replace(/\/$/, "") }];
  const updateJsonSpec = (update: (spec: object) => unknown) => (spec: object) => update({ ...spec, servers });
  return { statePlugins: { spec: { wrapActions: { updateJsonSpec } } } };
}

// What the plugin below uses of Swagger UI, which comes without types.
interface System {
  React: { createElement(type: unknown, props: object): unknown };
  Im: { List(items: File[]): unknown };
}

interface FieldProps {
  schema: { getIn(path: string[]): unknown };
  disabled: boolean;
  onChange(value: unknown): void;
}

/** Makes a form send the files that were picked, and nothing else. */
export function filePickers({ React, Im }: System) {
  const pickerForFiles = (ListField: unknown) => (props: FieldProps) => {
    if (props.schema.getIn(["items", "format"]) !== "binary") return React.createElement(ListField, props);
    const onChange = ({ target }: { target: HTMLInputElement }) => props.onChange(Im.List([...(target.files ?? [])]));
    return React.createElement("input", { type: "file", multiple: true, disabled: props.disabled, onChange });
  };
  return {
    // "Send empty value" starts ticked, and the service refuses an empty part: it may be a failed command's output.
    components: { ParameterIncludeEmpty: () => null },
    wrapComponents: { JsonSchema_array: pickerForFiles },
  };
}
