import { undo } from "../state/history";
import { notice } from "../state/notice";

export function Notice() {
  const shown = notice.value;
  return (
    <div class="notice" role="status">
      {shown && (
        <div>
          <p>{shown.text}</p>
          {shown.offersUndo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
