export interface JobSettings {
  /** Jobs that one instance runs at a time. With 0 it only accepts them. */
  concurrency: number;
  mostQueued: number;
  leaseMs: number;
  cancelMs: number;
  retentionMs: number;
}
