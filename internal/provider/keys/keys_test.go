package keys

import (
	"testing"

	"github.com/autogate/autogate/classifier"
)

func TestAVendorsKeyGoesOnlyToTheVendor(t *testing.T) {
	for address, want := range map[string]string{
		"":                                  "OPENAI_API_KEY",
		"https://api.openai.com/v1":         "OPENAI_API_KEY",
		"https://api.openai.com.example/v1": "",
		"http://127.0.0.1:8080/v1":          "",
	} {
		if got := Variable(classifier.Config{Provider: classifier.OpenAI, BaseURL: address}); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}

func TestAVendorsRegionsAreItsOwn(t *testing.T) {
	for address, want := range map[string]bool{
		"https://api.openai.com/v1": true, "https://eu.api.openai.com/v1/": true,
		"http://api.openai.com/v1": false, "https://api.openai.com.example/v1": false, "https://api.openai.com@gateway.example": false, "https://myapi.openai.com": false,
	} {
		if IsAt(address, "api.openai.com") != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
