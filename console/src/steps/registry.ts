// One line for each type of step, under its name in flow files, which is also the name of its folder.
export { call } from "./call/kind";
export { choice } from "./choice/kind";
export { decide } from "./decide/kind";
export { emit } from "./emit/kind";
export { end } from "./end/kind";
export { external } from "./external/kind";
export { fork } from "./fork/kind";
export { http } from "./http/kind";
export { join } from "./join/kind";
export { raise } from "./raise/kind";
export { receive } from "./receive/kind";
export { scope } from "./scope/kind";
export { set } from "./set/kind";
export { task } from "./task/kind";
export { timer } from "./timer/kind";
export { undo } from "./undo/kind";
export { wait } from "./wait/kind";
