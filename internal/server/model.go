package server

import (
	"context"

	"github.com/autogate/autogate/classifier"
)

// maxWaitingForModel leaves most of maxInFlight to local decisions during a model's outage.
const maxWaitingForModel = 1024

// model returns the configured classifier, under the server's limits.
func (s *Server) model(config classifier.Config) classifier.Classifier {
	return limitedModel{s, s.config.Classifier(config)}
}

type limitedModel struct {
	server *Server
	model  classifier.Classifier
}

func (l limitedModel) Classify(ctx context.Context, query classifier.Query) (verdict classifier.Verdict) {
	s := l.server
	ctx, end := s.telemetry.step(ctx, "classify")
	defer end()
	defer s.metrics.classified(&verdict)
	from := ctx.Value(callerKey{}).(*caller)
	if !s.inModel.take(from.name, 1) {
		return classifier.Unavailable("queue-full", "too many calls are waiting for the server's model")
	}
	defer s.inModel.giveBack(from.name, 1)
	if !from.models.Allow() {
		return classifier.Unavailable("rate-limit", "this token is over its limit of model requests")
	}
	return l.model.Classify(ctx, query)
}
