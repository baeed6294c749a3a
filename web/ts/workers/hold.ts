/** Keeps the events that come before anyone listens. Calling the result fires them again. */
export function holdEvents(target: EventTarget, types: string[]): () => void {
  const [missed, holding] = [[] as Event[], new AbortController()];
  const hold = (event: Event) => missed.push(event);
  for (const type of types) target.addEventListener(type, hold, { signal: holding.signal });
  return () => {
    holding.abort();
    for (const event of missed) target.dispatchEvent(event);
  };
}
