package names

import "testing"

func TestProduction(t *testing.T) {
	for text, want := range map[string]string{
		`Bucket("acme-landing-prod")`:              "acme-landing-prod",
		`Server=sql.prod.acme.net;Database=shop`:   "sql.prod.acme.net",
		`s3://acme-prd-jobs/latest.jar`:            "acme-prd-jobs",
		`if settings.env.production { deploy() }`:  "",
		`docker-compose.prod.yml --only-prod-deps`: "",
		`db-prod.example.com list-all-products`:    "",
	} {
		if got := Production(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
