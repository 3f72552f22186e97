const ENGLISH = `
a about above after again against all also am an and any anyone are as at be because been before being below between
both but by can could d did do does doing down during each few for from further had has have having he her here hers
herself him himself his how i if in into is it its itself just ll m may me might more most much must my myself no nor
not of off on once only or other our ours ourselves out over own please re s same shall she should so some such t than
that the their theirs them themselves then there these they this those through to too under until up upon us ve very
was we were what when where whether which while who whom whose why will with would you your yours yourself`;

const CHINESE = '的 了 是 在 和 与 有 我 你 他 她 它 这 那 吗 呢 吧 何';

/** Function words. They are indexed, and a query drops them unless it has no other word. */
export const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH} ${CHINESE}`.trim().split(/\s+/));
