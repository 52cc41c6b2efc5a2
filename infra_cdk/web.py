"""The web app and the HTTP API behind one CloudFront address, so the browser needs no cross-origin requests."""

from aws_cdk import Aws, DefaultStackSynthesizer, Duration, RemovalPolicy
from aws_cdk import aws_certificatemanager as acm
from aws_cdk import aws_cloudfront as cloudfront
from aws_cdk import aws_cloudfront_origins as origins
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_s3_deployment as s3_deployment
from constructs import Construct

from banyan_app.web_headers import content_security_policy
from infra_cdk.data_stack import random_secret
from infra_cdk.findings import accept, accept_wildcard
from infra_cdk.monitoring import log_group
from infra_cdk.options import Options

# An error page would do this too, but would also replace the API's own 403s and 404s.
SERVE_INDEX_FOR_PAGES = """\
function handler(event) {
  var request = event.request;
  if (!/\\.[a-z0-9]+$/i.test(request.uri)) request.uri = "/index.html";
  return request;
}"""
HTTPS = cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS


class Web(Construct):
    def __init__(
        self, scope: Construct, options: Options, api_domain: str, socket_origin: str, files: s3.IBucket
    ) -> None:
        super().__init__(scope, "Web")
        self._policy = content_security_policy(socket_origin, f"https://{files.bucket_regional_domain_name}")
        self.edge_secret = random_secret(self, "EdgeProof", "Shows that a request came through CloudFront")
        accept(self.edge_secret, "SMG4", because="It grants nothing: it only says which client address to believe.")
        bucket = s3.Bucket(
            self,
            "Bucket",
            block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
            enforce_ssl=True,
            removal_policy=RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
        )
        accept(bucket, "S1", because="It holds only the public web app.")
        static = origins.S3BucketOrigin.with_origin_access_control(bucket)
        api = self._api(api_domain)
        certificate = options.certificate_arn
        self.distribution = cloudfront.Distribution(
            self,
            "Distribution",
            default_behavior=self._pages(static),
            additional_behaviors={"/assets/*": self._assets(static), "/api/*": api, "/v1/*": api},
            domain_names=[options.domain] if options.domain else None,
            certificate=acm.Certificate.from_certificate_arn(self, "Certificate", certificate) if certificate else None,
            http_version=cloudfront.HttpVersion.HTTP2_AND_3,
        )
        self.url = f"https://{options.domain or self.distribution.distribution_domain_name}"
        accept(self.distribution, "CFR1", because="People travel, so no country is shut out.")
        accept(self.distribution, "CFR2", because="WAF costs more than a household's whole bill; the API limits rates.")
        accept(self.distribution, "CFR3", because="Addresses can hold search words and webhook secrets.")
        accept(self.distribution, "CFR4", because="CloudFront's own certificate fixes the TLS versions; set a domain.")
        if not options.emulator:
            self._upload(options, bucket)

    def _upload(self, options: Options, bucket: s3.IBucket) -> None:
        upload = s3_deployment.BucketDeployment(
            self,
            "Upload",
            sources=[s3_deployment.Source.asset(str(options.bundle / "web"))],
            destination_bucket=bucket,
            # A tab opened before an upgrade still asks for the old version's files.
            prune=False,
            memory_limit=512,
            log_group=log_group(self, "UploadLogs"),
        )
        uploader = upload.handler_role.node.scope or self
        reason = "CDK's own uploader, which reads the asset bucket and writes the web app's."
        actions = (f"IAM5[Action::s3:{verb}*]" for verb in ("GetBucket", "GetObject", "List", "Abort", "DeleteObject"))
        logging = "IAM4[Policy::arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole]"
        assets = f"arn:{Aws.PARTITION}:s3:::cdk-{DefaultStackSynthesizer.DEFAULT_QUALIFIER}-assets"
        accept(uploader, "L1", logging, *actions, because=reason)
        accept_wildcard(
            uploader, f"{assets}-{Aws.ACCOUNT_ID}-{Aws.REGION}/*", bucket.arn_for_objects("*"), because=reason
        )

    def _pages(self, origin: cloudfront.IOrigin) -> cloudfront.BehaviorOptions:
        code = cloudfront.FunctionCode.from_inline(SERVE_INDEX_FOR_PAGES)
        index = cloudfront.Function(self, "Index", code=code, runtime=cloudfront.FunctionRuntime.JS_2_0)
        return cloudfront.BehaviorOptions(
            origin=origin,
            viewer_protocol_policy=HTTPS,
            cache_policy=cloudfront.CachePolicy.CACHING_DISABLED,
            response_headers_policy=self._headers("PageHeaders", cache_control="no-cache"),
            function_associations=[
                cloudfront.FunctionAssociation(function=index, event_type=cloudfront.FunctionEventType.VIEWER_REQUEST)
            ],
        )

    def _assets(self, origin: cloudfront.IOrigin) -> cloudfront.BehaviorOptions:
        headers = self._headers("AssetHeaders", cache_control="public, max-age=31536000, immutable")
        return cloudfront.BehaviorOptions(origin=origin, viewer_protocol_policy=HTTPS, response_headers_policy=headers)

    def _api(self, domain: str) -> cloudfront.BehaviorOptions:
        # The template holds only a reference, which CloudFormation resolves as it deploys.
        proof = {"x-banyan-edge": self.edge_secret.secret_value.unsafe_unwrap()}
        return cloudfront.BehaviorOptions(
            origin=origins.HttpOrigin(domain, custom_headers=proof),
            viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
            allowed_methods=cloudfront.AllowedMethods.ALLOW_ALL,
            cache_policy=cloudfront.CachePolicy.CACHING_DISABLED,
            origin_request_policy=cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
            response_headers_policy=self._headers("ApiHeaders", cache_control="no-store"),
        )

    def _headers(self, name: str, cache_control: str) -> cloudfront.ResponseHeadersPolicy:
        security = cloudfront.ResponseSecurityHeadersBehavior(
            content_security_policy=cloudfront.ResponseHeadersContentSecurityPolicy(
                content_security_policy=self._policy, override=False
            ),
            content_type_options=cloudfront.ResponseHeadersContentTypeOptions(override=True),
            frame_options=cloudfront.ResponseHeadersFrameOptions(
                frame_option=cloudfront.HeadersFrameOption.DENY, override=True
            ),
            referrer_policy=cloudfront.ResponseHeadersReferrerPolicy(
                referrer_policy=cloudfront.HeadersReferrerPolicy.NO_REFERRER, override=True
            ),
            strict_transport_security=cloudfront.ResponseHeadersStrictTransportSecurity(
                access_control_max_age=Duration.days(365), override=True
            ),
        )
        caching = cloudfront.ResponseCustomHeader(header="Cache-Control", value=cache_control, override=False)
        return cloudfront.ResponseHeadersPolicy(
            self,
            name,
            # The names are global to the account, which may hold the same deployment in two regions.
            response_headers_policy_name=f"{Aws.STACK_NAME}-{Aws.REGION}-{name}",
            security_headers_behavior=security,
            custom_headers_behavior=cloudfront.ResponseCustomHeadersBehavior(custom_headers=[caching]),
        )
