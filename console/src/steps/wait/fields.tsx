export const fields = (
  <p className="hint">Add a catch for each thing that it waits for. The first that comes is taken.</p>
);
