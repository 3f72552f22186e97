import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from 'chart.js';
import { useEffect, useRef } from 'react';
import type { SpendingReport, Totals } from '../../../src/protocol/spending.ts';
import { addTotals, ZERO_TOTALS } from '../../../src/spending/totals.ts';
import { resolveColor, useTheme } from '../../ui/theme.ts';
import type { Metric } from './metrics.ts';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

/** The last color is for all further models. */
const SERIES_COUNT = 6;
const dayFormat = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

interface DayChartProps extends Pick<SpendingReport, 'days' | 'models'> {
  metric: Metric;
}

function createSeries({ days, models, metric }: DayChartProps): { label: string; totals: readonly Totals[] }[] {
  if (metric.isRatio) return [{ label: 'All models', totals: days }];
  const groups = models.slice(0, SERIES_COUNT - 1).map(({ name }) => [name]);
  if (models.length >= SERIES_COUNT) groups.push(models.slice(SERIES_COUNT - 1).map(({ name }) => name));
  return groups.map((names) => ({
    label: names.length > 1 ? `${names.length} other models` : names.join(),
    totals: days.map((day) => day.models.filter(({ name }) => names.includes(name)).reduce(addTotals, ZERO_TOTALS)),
  }));
}

function drawChart(canvas: HTMLCanvasElement, props: DayChartProps): Chart {
  const { days, metric } = props;
  const series = createSeries(props);
  const [color, borderColor] = ['--color-muted', '--color-border'].map(resolveColor);
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  return new Chart(canvas, {
    type: 'bar',
    data: {
      labels: days.map(({ name }) => dayFormat.format(new Date(name))),
      datasets: series.map(({ label, totals }, index) => {
        const isUnpriced = !metric.isRatio && metric.getValue(totals.reduce(addTotals)) === undefined;
        return {
          label: isUnpriced ? `${label} (unpriced)` : label,
          data: totals.map((entry) => metric.getValue(entry) ?? null),
          backgroundColor: resolveColor(`--color-series-${index + 1}`),
          borderRadius: 2,
          maxBarThickness: 48,
        };
      }),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          border: { color: borderColor },
          ticks: { color, maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          max: metric.isRatio ? 1 : undefined,
          grid: { color: borderColor },
          border: { display: false },
          ticks: { color, maxTicksLimit: 6, callback: (value) => metric.formatTick(Number(value)) },
        },
      },
      plugins: {
        legend: { position: 'bottom', align: 'start', labels: { color, boxWidth: 10, boxHeight: 10, padding: 16 } },
        tooltip: {
          filter: ({ datasetIndex, dataIndex }) => Boolean(series[datasetIndex]?.totals[dataIndex]?.calls),
          callbacks: {
            label({ datasetIndex, dataIndex }) {
              const { label, totals = [] } = series[datasetIndex] ?? {};
              return ` ${label}: ${metric.formatTotals(totals[dataIndex] ?? ZERO_TOTALS)}`;
            },
          },
        },
      },
    },
  });
}

export default function DayChart({ days, models, metric }: DayChartProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  // A canvas does not follow the theme's colors by itself.
  useEffect(() => {
    const chart = drawChart(ref.current as HTMLCanvasElement, { days, models, metric });
    return () => chart.destroy();
  }, [days, models, metric, theme]);
  return (
    <div className="day-chart" role="img" aria-label={`${metric.label} by day. The table view has the same values.`}>
      <canvas ref={ref} />
    </div>
  );
}
