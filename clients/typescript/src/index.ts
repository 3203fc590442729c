export { LosslessNumber } from "lossless-json";
export { Client, type EventOptions, type EventReceipt, type Instance, type StartOptions } from "./client.js";
export { type ClientOptions, type Logger, RequestError } from "./connection.js";
export { BusinessError, type Handler, type Task } from "./task.js";
export { Worker, type WorkerOptions } from "./worker.js";
