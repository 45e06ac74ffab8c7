package blob

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

const credentialsHint = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a profile in ~/.aws/credentials"

// findCredentials picks the first source that has keys. minio-go's own chain would hide
// each source's error and end by sending anonymous requests.
func findCredentials(instanceRole bool) (*credentials.Credentials, error) {
	using := &credentials.CredContext{Client: &http.Client{Timeout: 10 * time.Second}}

	env := credentials.NewEnvAWS()
	keys, _ := env.GetWithContext(using) // reading variables cannot fail
	switch {
	case keys.AccessKeyID != "" && keys.SecretAccessKey != "":
		return env, nil
	case keys.AccessKeyID != "" || keys.SecretAccessKey != "":
		return nil, errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set")
	}

	file := credentials.NewFileAWSCredentials("", "")
	keys, fileErr := file.GetWithContext(using)
	if fileErr == nil && keys.AccessKeyID != "" {
		return file, nil
	}

	if instanceRole {
		role := credentials.NewIAM("")
		if _, err := role.GetWithContext(using); err != nil {
			return nil, fmt.Errorf("no S3 credentials from the instance role: %w", err)
		}
		return role, nil
	}
	if fileErr != nil && !errors.Is(fileErr, fs.ErrNotExist) {
		// The parser's message quotes the line at fault, which may be the secret.
		return nil, errors.New("no S3 credentials: the AWS files are malformed, or have no usable keys for the profile ($AWS_PROFILE, or else \"default\")")
	}
	return nil, errors.New("no S3 credentials: " + credentialsHint + ", or allow the instance role")
}

// withoutSecrets guards against a server or proxy that echoes the request in its error.
func withoutSecrets(err error, creds *credentials.Credentials) error {
	if response(err).StatusCode == 0 {
		return err
	}
	keys, _ := creds.GetWithContext(nil) // cached by the request that failed
	message := err.Error()
	for _, secret := range []string{keys.SecretAccessKey, keys.SessionToken} {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[secret]")
		}
	}
	if message != err.Error() {
		return errors.New(message)
	}
	return err
}
