import { ApiError, hasCode } from "../../api/errors";
import type { Draft } from "../../api/types";
import { merge } from "../../model/merge";
import { flowOf, type Key } from "../../model/parts";
import { patchBetween } from "../../model/patch";
import type { Store } from "../../ui/store";
import { advanced, revisionsBetween, type Revision } from "./revisions";
import { rebased, type DraftServer, type DraftState, type QueuedEdit, type Wait } from "./state";

export const RETRY_MILLIS = 1_500;

/**
 * Sends the queue, one edit at a time and as based on the newest draft that is known, and takes in what others have
 * saved. If the server has a newer draft that an edit clashes with, that is fetched and the edit is merged again.
 */
export class Saver {
  /** The parts that the author is looking at, and must be told about if they go. */
  open: Key[] = [];
  private isBehind = false;
  private isWorking = false;
  private isStopped = false;

  constructor(
    private readonly server: DraftServer,
    private readonly state: Store<DraftState>,
    private readonly wait: Wait,
  ) {}

  /** The server may have a newer draft. */
  refresh(): void {
    this.isBehind = true;
    void this.work();
  }

  stop(): void {
    this.isStopped = true;
  }

  async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    while (!this.isStopped) {
      const {
        queue: [edit],
        isGone,
      } = this.state.get();
      try {
        if (this.isBehind) await this.catchUp();
        else if (edit && !isGone) await this.send(edit);
        else break;
      } catch {
        // The edit may have arrived all the same, and is then found in the history by its id.
        this.isBehind = true;
        await this.wait(RETRY_MILLIS);
      }
    }
    this.isWorking = false;
  }

  private async catchUp(): Promise<void> {
    this.isBehind = false;
    try {
      await this.take(await this.server.read());
    } catch (error) {
      if (!hasCode(error, "not-found")) throw error;
      this.state.set({ ...this.state.get(), isGone: true });
    }
  }

  private async send({ id, changes }: QueuedEdit): Promise<void> {
    const { draft, parts } = this.state.get().saved;
    const patch = patchBetween(flowOf(parts), flowOf(merge(parts, changes).parts));
    this.mark(id, { wasSent: true });
    let newer: Draft;
    try {
      newer = await this.server.edit(draft.revision, patch, id);
    } catch (error) {
      if (hasCode(error, "draft-conflict", "not-found")) this.isBehind = true;
      else if (isRefusal(error)) this.refuse(id, reasonOf(error));
      else throw error;
      return;
    }
    const { revision } = newer;
    this.mark(id, { revision });
    await this.take(
      newer,
      revision === draft.revision + 1 ? [{ ...patch, revision, id, kind: "edited", author: null }] : undefined,
    );
  }

  private async take(draft: Draft, known?: Revision[]): Promise<void> {
    const { revision } = this.state.get().saved.draft;
    if (draft.revision === revision) return;
    const revisions = known ?? (await revisionsBetween(this.server, revision, draft.revision));
    this.state.set(rebased(advanced(this.state.get(), draft, revisions, this.open)));
  }

  private mark(id: string, marks: Partial<QueuedEdit>): void {
    const state = this.state.get();
    this.state.set({ ...state, queue: state.queue.map((edit) => (edit.id === id ? { ...edit, ...marks } : edit)) });
  }

  private refuse(id: string, refusal: string): void {
    const state = this.state.get();
    const refused = state.queue.filter((edit) => edit.id === id).map(({ changes }) => ({ changes, refusal }));
    const queue = state.queue.filter((edit) => edit.id !== id);
    this.state.set(rebased({ ...state, queue, setAside: [...state.setAside, ...refused] }));
  }
}

export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && !error.isPassing && error.problem.status !== 401;
}

function reasonOf({ problem }: ApiError): string {
  return problem.problems?.map(({ message }) => message).join(". ") ?? problem.detail;
}
