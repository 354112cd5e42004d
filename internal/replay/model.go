package replay

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/report"
)

// Estimate stands in for a model, and adds up what asking it would take.
type Estimate struct {
	// Least has every call end at its first stage, and Most has it go through all.
	Least, Most report.Usage
	// Models are the settings of the models that would be asked.
	Models []classifier.Config

	lock sync.Mutex
}

// Classifier is an autogate.Options.Classifier that sends nothing.
func (e *Estimate) Classifier(config classifier.Config) classifier.Classifier {
	return estimator{e, config}
}

type estimator struct {
	*Estimate
	config classifier.Config
}

func (e estimator) Classify(_ context.Context, query classifier.Query) classifier.Verdict {
	requests := classifier.Estimate(e.config, query)
	e.lock.Lock()
	defer e.lock.Unlock()
	e.Least.Add(requests[0])
	e.Most.Add(requests...)
	if !slices.ContainsFunc(e.Models, func(known classifier.Config) bool { return reflect.DeepEqual(known, e.config) }) {
		e.Models = append(e.Models, e.config)
	}
	return classifier.Verdict{Kind: classifier.Allow, Heard: &classifier.Heard{}}
}
