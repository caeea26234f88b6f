SPEC = "https://purl.imsglobal.org/spec/"
CLAIM = SPEC + "lti/claim/"
LINKING = SPEC + "lti-dl/claim/"
ENDPOINT = SPEC + "lti-ags/claim/endpoint"
NAMES = SPEC + "lti-nrps/claim/namesroleservice"
TOOL = SPEC + "lti-tool-configuration"
SCORE = SPEC + "lti-ags/scope/score"
LINE_ITEM = SPEC + "lti-ags/scope/lineitem"
MEMBERSHIP = SPEC + "lti-nrps/scope/contextmembership.readonly"

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER = LIS + "membership#Learner"
INSTRUCTOR = LIS + "membership#Instructor"
ASSISTANT = LIS + "membership/Instructor#TeachingAssistant"
OBSERVER = LIS + "membership#Mentor"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# Canvas sends these along for anyone who teaches or administers anything at the school.
ELSEWHERE = [LIS + "institution/person#Instructor", LIS + "institution/person#Administrator"]


def media(name):
    return f"application/vnd.ims.{name}+json"
