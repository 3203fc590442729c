import { lazy, Suspense, useEffect, useRef, useState, type ReactNode } from "react";
import { hasCode } from "../api/errors";
import type { Problem } from "../api/types";
import type { Json, JsonObject } from "../model/json";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Failure, Loading } from "../ui/States";
import { useAction } from "../ui/useAction";
import { decisionOf } from "./form";

const Questions = lazy(() => import("./Questions"));

interface Props {
  title: string;
  form: Json;
  /** The words of the one button. Without them, a question with a few answers gets a button for each. */
  action?: string;
  /** Why it cannot be answered any more. */
  obstacle?: string;
  send: (answer: JsonObject) => Promise<unknown>;
  onClose: () => void;
  /** Above the questions. */
  children: ReactNode;
}

/** Asks a form's questions. It closes once the answer is taken, and otherwise shows each problem beside its question. */
export function FormDialog({ title, form, action, obstacle, send, onClose, children }: Props) {
  const decision = action === undefined ? decisionOf(form) : undefined;
  const answer = useRef<() => JsonObject>(null);
  const decided = useRef<JsonObject>({});
  const { start, isPending, error } = useAction(
    () => send({ ...answer.current?.(), ...decided.current }).then(onClose),
    { showsFailure: true },
  );
  const problems = hasCode(error, "invalid-answer") ? error.problem.problems : undefined;
  const body = useRef<HTMLFormElement>(null);
  function sendWith(given: JsonObject) {
    if (!answer.current || !body.current?.reportValidity()) return;
    decided.current = given;
    start();
  }

  const button = { disabled: obstacle !== undefined, "aria-disabled": isPending };
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        ref={body}
        className="questions"
        onSubmit={(event) => {
          event.preventDefault();
          // Enter in a field must not decide for the person.
          if (!decision) sendWith({});
        }}
      >
        <div className="dialog-body">
          {children}
          <Suspense fallback={<Loading />}>
            <Questions form={form} without={decision?.name} problems={problems ?? []} answer={answer} />
          </Suspense>
          {obstacle !== undefined ? (
            <Notice tone="warn">{obstacle}</Notice>
          ) : problems ? (
            <Unfit problems={problems} />
          ) : (
            error && <Failure error={error} />
          )}
        </div>
        {decision ? (
          <div className="dialog-foot decision" role="group" aria-label={decision.title}>
            <p>
              <strong>{decision.title}</strong> <span className="hint">{decision.description}</span>
            </p>
            {decision.choices.map(({ value, label }, i) => (
              <button key={i} type="button" {...button} onClick={() => sendWith({ [decision.name]: value })}>
                {label}
              </button>
            ))}
          </div>
        ) : (
          <div className="dialog-foot">
            <button type="button" onClick={onClose}>
              Back
            </button>
            <button className="primary" {...button}>
              {action ?? "Send"}
            </button>
          </div>
        )}
      </form>
    </Dialog>
  );
}

/** Puts the cursor at the first problem, and lists those that have no question on show. */
function Unfit({ problems }: { problems: Problem[] }) {
  const [unplaced, setUnplaced] = useState<Problem[]>([]);
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const form = notice.current?.closest("form");
    const shown = [...(form?.querySelectorAll<HTMLElement>("[data-question]") ?? [])].map(
      ({ dataset }) => dataset.question,
    );
    setUnplaced(problems.filter(({ path }) => path === "" || !shown.includes(path)));
    form?.querySelector<HTMLElement>(".invalid :is(input, select, textarea)")?.focus();
  }, [problems]);
  return (
    <div ref={notice}>
      <Notice tone="bad">
        It is not sent yet, as something needs correcting.
        {unplaced.map(({ path, message }) => (
          <p key={path}>
            {path && `${path.slice(1)}: `}
            {message}.
          </p>
        ))}
      </Notice>
    </div>
  );
}
