package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
)

// metrics has no label whose values a client chooses.
type metrics struct {
	handler                                    http.Handler
	requests, decisions, verdicts, modelTokens *prometheus.CounterVec
	seconds                                    *prometheus.HistogramVec
	forwarded, cost                            prometheus.Counter
	broken                                     *prometheus.GaugeVec
}

func newMetrics(inFlight func() float64) *metrics {
	registry := prometheus.NewRegistry()
	prefixed := prometheus.WrapRegistererWithPrefix("autogate_", registry)
	prefixed.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prefixed)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "requests_in_flight", Help: "Requests being answered."}, inFlight)
	return &metrics{
		handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests:    counter("requests_total", "Requests, by path and status.", "path", "status"),
		decisions:   counter("decisions_total", "Decisions made here, by answer and pipeline step.", "decision", "layer"),
		verdicts:    counter("model_verdicts_total", "The model's verdicts: allow, or an outcome code.", "result"),
		modelTokens: counter("model_tokens_total", "Tokens used by the model.", "kind"),
		cost:        counter("model_cost_usd_total", "The model's estimated cost.").WithLabelValues(),
		forwarded:   counter("forwarded_records_total", "Records taken from laptops.").WithLabelValues(),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "request_duration_seconds", Help: "Time to answer, by path.", Buckets: prometheus.ExponentialBuckets(0.0001, 3, 14),
		}, []string{"path"}),
		broken: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "reload_failing", Help: "1 while a file is faulty and its last good version is in use.",
		}, []string{"file"}),
	}
}

func (m *metrics) served(path string, status int, took time.Duration) {
	m.requests.WithLabelValues(path, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(path).Observe(took.Seconds())
}

func (m *metrics) decided(record *decision.Record) {
	m.decisions.WithLabelValues(string(record.Decision), string(record.Layer)).Inc()
}

func (m *metrics) classified(verdict *classifier.Verdict) {
	result := string(verdict.Cause)
	if verdict.Kind == classifier.Allow {
		result = "allow"
	}
	m.verdicts.WithLabelValues(result).Inc()
	m.cost.Add(max(verdict.Use.CostUSD, 0))
	for _, r := range verdict.Use.Requests {
		for kind, count := range map[string]int{"input": r.InputTokens, "output": r.OutputTokens, "cache_read": r.CacheReadTokens, "cache_write": r.CacheWriteTokens} {
			m.modelTokens.WithLabelValues(kind).Add(float64(max(count, 0)))
		}
	}
}
