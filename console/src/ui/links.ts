/** The console's addresses. */
export const links = {
  flow: (key: string) => `/flows/${encodeURIComponent(key)}`,
  builder: (key: string) => `${links.flow(key)}/builder`,
  versions: (key: string) => `${links.flow(key)}/versions`,
  events: (key: string) => `${links.flow(key)}/events`,
  instance: (id: string) => `/instance?${new URLSearchParams({ id }).toString()}`,
  instances: (filters: Record<string, string>) => `/instances?${new URLSearchParams(filters).toString()}`,
  batches: () => "/batches",
  incidents: (filters: Record<string, string>) => `/incidents?${new URLSearchParams(filters).toString()}`,
};
