package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"os"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/propagation"
	sdklog "go.opentelemetry.io/otel/sdk/log"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
)

const serviceName = "autogate"

// telemetry exports to an OpenTelemetry collector. Its zero value does nothing.
type telemetry struct {
	tracer   trace.Tracer
	logger   log.Logger
	shutdown []func(context.Context) error
}

// newTelemetry sets up each signal for which the endpoint, or the standard variables, name a collector.
func newTelemetry(ctx context.Context, endpoint string, logger *slog.Logger) (t telemetry, err error) {
	wanted := func(signal string) bool {
		return endpoint+os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_ENDPOINT") != "" &&
			os.Getenv("OTEL_"+signal+"_EXPORTER") != "none" && os.Getenv("OTEL_SDK_DISABLED") != "true"
	}
	if !wanted("TRACES") && !wanted("LOGS") {
		return t, nil
	}
	var traceOptions []otlptracehttp.Option
	var logOptions []otlploghttp.Option
	if endpoint != "" {
		base, err := url.Parse(endpoint)
		if err != nil || base.Scheme != "http" && base.Scheme != "https" {
			return t, errors.New("--otlp-endpoint must be a URL such as http://localhost:4318")
		}
		traceOptions = append(traceOptions, otlptracehttp.WithEndpointURL(base.JoinPath("v1/traces").String()))
		logOptions = append(logOptions, otlploghttp.WithEndpointURL(base.JoinPath("v1/logs").String()))
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", serviceName)), resource.WithFromEnv())
	if err != nil {
		return t, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("telemetry was not exported", "error", err) }))
	if wanted("TRACES") {
		exporter, err := otlptracehttp.New(ctx, traceOptions...)
		if err != nil {
			return t, err
		}
		provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
		t.tracer, t.shutdown = provider.Tracer(serviceName), append(t.shutdown, provider.Shutdown)
	}
	if wanted("LOGS") {
		exporter, err := otlploghttp.New(ctx, logOptions...)
		if err != nil {
			return t, err
		}
		provider := sdklog.NewLoggerProvider(sdklog.WithProcessor(sdklog.NewBatchProcessor(exporter)), sdklog.WithResource(service))
		t.logger, t.shutdown = provider.Logger(serviceName), append(t.shutdown, provider.Shutdown)
	}
	return t, nil
}

// request starts a request's span, within the client's trace.
func (t telemetry) request(ctx context.Context, r *http.Request) (_ context.Context, end func(status int)) {
	if t.tracer == nil {
		return ctx, func(int) {}
	}
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
	ctx, span := t.tracer.Start(ctx, r.Pattern, trace.WithSpanKind(trace.SpanKindServer))
	return ctx, func(status int) {
		span.SetAttributes(attribute.Int("http.response.status_code", status))
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, http.StatusText(status))
		}
		span.End()
	}
}

// step starts a span for part of a request.
func (t telemetry) step(ctx context.Context, name string) (_ context.Context, end func()) {
	if t.tracer == nil {
		return ctx, func() {}
	}
	ctx, span := t.tracer.Start(ctx, name)
	return ctx, func() { span.End() }
}

// decided notes a record on the request's span, and exports it.
func (t telemetry) decided(ctx context.Context, record *decision.Record) {
	if t.tracer != nil {
		trace.SpanFromContext(ctx).SetAttributes(attributes(record)...)
	}
	t.logged(ctx, record)
}

func attributes(record *decision.Record) []attribute.KeyValue {
	return []attribute.KeyValue{
		attribute.String("autogate.id", record.ID),
		attribute.String("autogate.decision", string(record.Decision)),
		attribute.String("autogate.layer", string(record.Layer)),
		attribute.String("autogate.principal", record.Principal),
	}
}

// logged exports a record's redacted JSON as a log entry.
func (t telemetry) logged(ctx context.Context, record *decision.Record) {
	if t.logger == nil {
		return
	}
	var entry log.Record
	entry.SetEventName("autogate.decision")
	entry.SetTimestamp(record.Time)
	entry.SetSeverity(log.SeverityInfo)
	entry.SetBody(attribute.StringValue(string(audit.AppendRecord(nil, record))))
	entry.AddAttributes(attributes(record)...)
	t.logger.Emit(ctx, entry)
}

func (t telemetry) close(ctx context.Context) (err error) {
	for _, shutdown := range t.shutdown {
		err = errors.Join(err, shutdown(ctx))
	}
	return err
}
