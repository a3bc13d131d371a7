import { dragging } from "../browser/drop";
import { side } from "../state/workspace";
import { EditorPane } from "./EditorPane";
import { Masthead } from "./Masthead";
import { Notice } from "./Notice";
import { ResultPane } from "./ResultPane";

export function App() {
  return (
    <>
      <Masthead />
      <main data-focus-falls-to="#undo">
        <EditorPane />
        <ResultPane />
        <Notice />
      </main>
      {dragging.value && (
        <div class="drop">
          {side.value === "previous" ? "Drop the previous version" : "Drop files, a folder or an archive to check them"}
        </div>
      )}
    </>
  );
}
