// What scripts/build-site makes of crates/rpent-wasm.

interface Host {
  now(): number;
  isInterrupted(): boolean;
}

export class Studio {
  answer(request: Uint8Array, host: Host): Uint8Array<ArrayBuffer>;
  free(): void;
  work(host: Host): number | undefined;
}

export default function init(): Promise<unknown>;
