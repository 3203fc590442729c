import type { ReactNode } from "react";
import type { Kind } from "../../diagram/kinds";

export function FormHead({ kind, title, children }: { kind?: Kind; title: string; children?: ReactNode }) {
  return (
    <div className="form-head">
      {kind && (
        <span className={`glyph ${kind.family}`}>
          <kind.icon />
        </span>
      )}
      <div>
        <h2>{title}</h2>
        {kind && <p className="hint">{kind.help}</p>}
      </div>
      {children}
    </div>
  );
}
