/** Where a search gives up. */
export interface ExploreLimits {
  /** In one search. Parts that are explored apart have a search each. */
  configurations: number;
  /** For those configurations. */
  memoryMiB: number;
  /** For all searches of one question. */
  seconds: number;
  /** From how many configurations on a search also tries to hold them as sets. Only tests have a reason to change it. */
  setsFrom?: number;
  /** Is told now and then how many configurations the present search has found. */
  onProgress?(configurations: number): void;
}

export const DEFAULT_EXPLORE_LIMITS: ExploreLimits = {
  configurations: 5_000_000,
  memoryMiB: 1024,
  seconds: Number.POSITIVE_INFINITY,
};

/** The limits can be raised this far. A table of more would not fit one typed array. */
export const HIGHEST_CONFIGURATIONS = 500_000_000;
export const HIGHEST_MEMORY_MIB = 16_000;

/** In how many ways the guards of one step may be answered. */
export const MOST_CHOICES = 65_536;
