import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--code-key)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--code-string)" },
  { tag: [tags.labelName, tags.typeName, tags.keyword, tags.meta], color: "var(--code-special)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.separator, tags.punctuation, tags.bracket], color: "var(--muted)" },
]);

// CodeMirror frees Tab only on an Escape that did nothing else, and going to a finding leaves a selection to drop.
function releaseTab(view: EditorView): boolean {
  view.setTabFocusMode(2000);
  return false;
}

const shared: Extension = [
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("link[nonce]")?.nonce ?? ""),
  EditorView.contentAttributes.of({ "aria-label": "Manifests", "aria-describedby": "editor-keys", tabindex: "0" }),
  // The page opens a dropped file. The editor would paste it at the pointer.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  placeholder("Paste YAML or JSON, or drop files."),
  lintGutter(),
  lineNumbers(),
  drawSelection(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  bracketMatching(),
  search({ top: true }),
  yaml(),
  syntaxHighlighting(colors),
  keymap.of([
    { key: "Escape", run: releaseTab },
    ...defaultKeymap,
    ...searchKeymap,
    { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    indentWithTab,
  ]),
];

export function createState(doc: Text, extra: Extension): EditorState {
  return EditorState.create({ doc, extensions: [shared, extra] });
}
