/** Far above what a server takes, since most of an archive may be left out. */
export const mostUnpacked = 256 << 20;

export const damaged = () => new Error("it is cut off or damaged");
export const tooLarge = () => new Error(`it unpacks to more than ${mostUnpacked >> 20} MiB`);

/** Decompresses, or gives undefined for damaged data. It throws as soon as the result passes the limit. */
export async function inflate(packed: Blob, format: CompressionFormat): Promise<Blob | undefined> {
  const reader = packed.stream().pipeThrough(new DecompressionStream(format)).getReader();
  const chunks = [];
  for (let size = 0; size <= mostUnpacked; ) {
    const next = await reader.read().catch(() => undefined);
    if (!next) return undefined;
    if (next.done) return new Blob(chunks);
    chunks.push(next.value);
    size += next.value.length;
  }
  await reader.cancel();
  throw tooLarge();
}
