import { api } from "../api/client";
import type { Previewed } from "../api/types";
import { Store } from "../ui/store";

const POLL_MILLIS = 500;

/** Has the server answer early, and go on alone, where there are many instances. A node of 0.1.0 ignores it. */
export const MAY_GO_ON_ALONE = { Prefer: "respond-async" };

/** Of the preview that is being waited for, if it is a long one. */
export const previewProgress = new Store<Previewed["progress"]>(null);

export async function toItsEnd(begun: Previewed, signal?: AbortSignal): Promise<Previewed> {
  let preview = begun;
  try {
    while (preview.progress) {
      const { flow: key, id } = preview.progress;
      previewProgress.set(preview.progress);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
      preview = await api.get("/flows/{key}/previews/{id}", { path: { key, id }, signal });
    }
    return preview;
  } finally {
    previewProgress.set(null);
  }
}
