import { dragging } from "../browser/upload";
import { notice } from "../state/notice";
import { EditorPane } from "./EditorPane";
import { Masthead } from "./Masthead";
import { ResultPane } from "./ResultPane";

export function App() {
  return (
    <>
      <Masthead />
      <main>
        <EditorPane />
        <ResultPane />
      </main>
      <div class="notice" role="status">
        {notice.value && <p>{notice.value}</p>}
      </div>
      {dragging.value && <div class="drop">Drop files to check them</div>}
    </>
  );
}
