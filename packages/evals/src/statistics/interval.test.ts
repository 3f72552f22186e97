import { describe, expect, test } from 'vitest';
import { computeDifferenceInterval, computeInterval, computeMean } from './interval.ts';

const SIMULATION_COUNT = 400;

/** A linear congruential generator, so that each simulation is reproducible. */
function createRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const createBinarySample = (passCount, count) => Array.from({ length: count }, (_, i) => Number(i < passCount));
const drawMean = (random, passRate, repeats) =>
  computeMean(Array.from({ length: repeats }, () => Number(random() < passRate)));

/** Returns the fraction of simulated samples of `caseCount` values whose interval satisfies `predicate`. */
function simulateRate(compute, caseCount, drawValue, predicate) {
  const random = createRandom(caseCount);
  const drawSample = () => Array.from({ length: caseCount }, () => drawValue(random));
  return computeMean(Array.from({ length: SIMULATION_COUNT }, () => Number(predicate(compute(drawSample())))));
}

const isCovering =
  (value) =>
  ({ low, high }) =>
    low <= value && value <= high;

function computeBinomialProbability(passCount, count, passRate) {
  let coefficient = 1;
  for (let i = 0; i < passCount; i++) coefficient *= (count - i) / (i + 1);
  return coefficient * passRate ** passCount * (1 - passRate) ** (count - passCount);
}

describe('the interval of a mean', () => {
  test.each([
    [1, 1, 0.025, 1],
    [10, 10, 0.6915, 1],
    [0, 5, 0, 0.5218],
    [8, 10, 0.4439, 0.9748],
    [50, 100, 0.3983, 0.6017],
    [10_000, 10_000, 0.9996, 1],
  ])('is the Clopper-Pearson interval for %i passes of %i', (passCount, count, low, high) => {
    const interval = computeInterval(createBinarySample(passCount, count));
    expect(Math.max(Math.abs(interval.low - low), Math.abs(interval.high - high))).toBeLessThan(0.003);
  });

  test.each([1, 3, 10, 30])(
    'has an exact coverage of at least 95%% for %i binary scores, at any pass rate',
    (count) => {
      const intervals = Array.from({ length: count + 1 }, (_, k) => computeInterval(createBinarySample(k, count)));
      for (let percent = 0; percent <= 100; percent++) {
        const passRate = percent / 100;
        const coverage = intervals.reduce(
          (sum, interval, k) =>
            sum + (isCovering(passRate)(interval) ? computeBinomialProbability(k, count, passRate) : 0),
          0,
        );
        expect(coverage).toBeGreaterThanOrEqual(0.95);
      }
    },
  );

  describe.each([5, 30])('covers the true mean of %i cases', (caseCount) => {
    test.each([
      ['uniform scores', 0.5, (random) => random()],
      ['high scores with rare zeros', 0.95 * 0.9, (random) => (random() < 0.05 ? 0 : 0.85 + random() / 10)],
      ['five grades', 0.5, (random) => Math.floor(random() * 5) / 4],
      ['10 correlated repeats', 0.7 * 0.98 + 0.3 * 0.1, (random) => drawMean(random, random() < 0.7 ? 0.98 : 0.1, 10)],
    ])('with %s', (_, trueMean, drawValue) => {
      expect(simulateRate(computeInterval, caseCount, drawValue, isCovering(trueMean))).toBeGreaterThanOrEqual(0.94);
    });
  });

  test('is narrower for scores with less variance', () => {
    const { low, high } = computeInterval(Array(100).fill(0.5));
    expect([low, high]).toEqual([expect.closeTo(0.482, 2), expect.closeTo(0.518, 2)]);
  });

  test('contains the mean and stays within 0 and 1', () => {
    const random = createRandom(1);
    for (let i = 0; i < 200; i++) {
      const values = Array.from(
        { length: 1 + (i % 20) },
        () => [0, 1, 1 - 1e-13, 1e-9, 0.1][Math.floor(random() * (i % 6))],
      );
      const { low, mean, high } = computeInterval(values);
      expect([0, low, mean, high, 1]).toEqual([0, low, mean, high, 1].toSorted((a, b) => a - b));
    }
  });
});

describe('the interval of paired differences', () => {
  test("excludes 0 exactly when McNemar's exact test is significant", () => {
    for (let betterCount = 0; betterCount <= 16; betterCount++) {
      for (let worseCount = 0; worseCount <= 5; worseCount++) {
        const differences = [...Array(betterCount).fill(1), ...Array(worseCount).fill(-1), ...Array(10).fill(0)];
        let pValue = 0;
        for (let k = 0; k <= worseCount; k++) pValue += computeBinomialProbability(k, betterCount + worseCount, 0.5);
        expect(computeDifferenceInterval(differences).low > 0, `${betterCount}, ${worseCount}`).toBe(pValue < 0.025);
      }
    }
  });

  const drawDifference = (repeats, change) => (random) => {
    const passRate = 0.3 + 0.7 * random();
    return drawMean(random, passRate + change, repeats) - drawMean(random, passRate, repeats);
  };

  describe.each([6, 40])('with %i cases', (caseCount) => {
    test.each([
      ['binary scores', drawDifference(1, 0)],
      ['5 repeats', drawDifference(5, 0)],
      ['a noisy judge', (random) => (random() - random()) / 10],
    ])('has at most 5%% false positives for %s', (_, drawValue) => {
      expect(simulateRate(computeDifferenceInterval, caseCount, drawValue, isCovering(0))).toBeGreaterThanOrEqual(0.95);
    });

    test.each([
      ['binary scores', -0.2, drawDifference(1, -0.2)],
      ['5 repeats', -0.2, drawDifference(5, -0.2)],
      [
        'rare failures among stable cases',
        -0.05,
        (random) => (random() < 0.05 ? -1 : random() < 0.1 ? Math.sign(random() - 0.5) / 5 : 0),
      ],
    ])('covers the true change of %s', (_, change, drawValue) => {
      const coverage = simulateRate(computeDifferenceInterval, caseCount, drawValue, isCovering(change));
      expect(coverage).toBeGreaterThanOrEqual(0.94);
    });
  });

  test.each([
    ['a fall of 0.2 with 5 repeats', drawDifference(5, -0.2)],
    ['a fall of 0.03 in a precise score', (random) => -0.03 + (random() - random()) / 20],
  ])('detects %s in 50 cases', (_, drawValue) => {
    expect(simulateRate(computeDifferenceInterval, 50, drawValue, ({ high }) => high < 0)).toBeGreaterThan(0.9);
  });
});
